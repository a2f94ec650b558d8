/**
 * The job could not be done, for a reason that the user can act on. The message names the cause
 * and the next step; the CLI prints it without a stack trace and exits with status 2.
 */
export class JobError extends Error {}
