/** One request, understood but not yet carried out, so that it can be refused or delayed first. */
export interface Operation {
  /** As IAM names it: `route53:GetChange`. */
  action: string
  /** The ARN that IAM checks, where the action has one. */
  resource?: string
  /** The values of IAM's condition keys. */
  context?: Record<string, string[]>
  /** Returns the XML of the reply, or throws an AwsError. */
  run(): string
}
