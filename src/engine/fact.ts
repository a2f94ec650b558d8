import type { Fact, Place } from './types.js'

export function known<T>(value: T, at: Place): Fact<T> {
  return { known: true, value, at }
}

export function unknown(at: Place): Fact<never> {
  return { known: false, at }
}

/** The value, or undefined for a fact that is absent or not known. */
export function valueOf<T>(fact: Fact<T> | undefined): T | undefined {
  return fact?.known ? fact.value : undefined
}

/** A fact that follows from another. It is unknown if that one is, or if `derive` cannot tell. */
export function mapFact<T, U>(fact: Fact<T>, derive: (value: T) => U | undefined): Fact<U> {
  const value = fact.known ? derive(fact.value) : undefined
  return value === undefined ? unknown(fact.at) : known(value, fact.at)
}
