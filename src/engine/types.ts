export type Severity = 'error' | 'warning' | 'note'

export const SEVERITY_RANK: Record<Severity, number> = { note: 0, warning: 1, error: 2 }

export type Path = readonly (string | number)[]

/** Both count from 1. */
export interface Position {
  line: number
  column: number
}

/** Plain data, so keeping one keeps no source text. A live object has no position. */
export interface Place {
  origin: string
  path: Path
  position?: Position
  /** The place lies in the earlier version of `origin`, so today's file may not have that line. */
  earlier?: boolean
}

/** A value after defaults. A variable, a template or an unseen partner object is not known. */
export type Fact<T> = { known: true; value: T; at: Place } | { known: false; at: Place }

/** The Kubernetes object behind a subject, for reports and for `Kind/name` waivers. */
export interface Resource {
  apiVersion: string
  kind: string
  name: string
  namespace?: string
}

/** What rules judge, already joined. */
export interface Subject {
  /** Selects the rules that see it. */
  kind: string
  /** Pairs old with new, so it holds no file, line or index. It is shown to users. */
  id: string
  at: Place
  resource?: Resource
  /** The DNS names that a waiver can match it by. */
  dnsNames?: readonly string[]
}

export interface Problem {
  severity: Severity
  at: Place
  message: string
  /** Replaces the rule's remedy with one in the user's own values and syntax. */
  remedy?: string
  /** Tells apart several problems of one rule on one subject: a DNS name, a port. */
  key?: string
  related?: readonly { at: Place; label: string }[]
}

/** `existing`: the old version has the same rule, subject and key, at least as severe. */
export interface Finding extends Problem {
  rule: string
  remedy: string
  subject: string
  resource?: Resource
  dnsNames?: readonly string[]
  status: 'new' | 'existing' | 'waived'
  /** The reason that its waiver gives. */
  waiver?: string
}

export interface Rule<S extends Subject = Subject> {
  id: `${string}/${string}`
  judges: S['kind']
  /** One line: when it fires. */
  summary: string
  /** What happens to the cluster if nobody acts. */
  outage: string
  remedy: string
  sources: readonly string[]
  /** No waiver and no `rules:` entry can silence or soften it. */
  unwaivable?: boolean
  /** The object belongs to someone else, so admission reports and never denies. */
  advisory?: boolean
  check?(subject: S): Iterable<Problem>
  /** `after` is undefined only if the subject is surely gone, never if its file was unreadable. */
  checkChange?(before: S, after: S | undefined): Iterable<Problem>
}
