// The library throws unless the polyfill has run, and a bundler may reorder plain imports.
await import('reflect-metadata')

export const x509 = await import('@peculiar/x509')
