/** What must outlive a leader. */
export interface State {
  /** The names for which dns-controller may remember a claim, so that it must be restarted. */
  owed: readonly string[]
}
