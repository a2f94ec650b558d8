import { getSystemErrorMap } from 'node:util'

/** Why a file operation failed, in the system's words and without Node's call and path. */
export function reasonOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message
}
