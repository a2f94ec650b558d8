/** A tool's version as a user may give it: 1.30, v1.30.2 or 1.31.0-beta.1. */
export const VERSION = /^v?\d+\.\d+(?:\.\d+)?(?:[-+][\w.+-]+)?$/
