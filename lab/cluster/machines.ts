import { randomInt } from 'node:crypto'
import type { Pod } from './objects.js'

export interface Machine {
  /** On AWS, kOps names a node after its instance. */
  name: string
  address: string
  role: 'control-plane' | 'node'
}

/** Their addresses are on loopback, so that a pod can listen on its own. */
export class Machines {
  /** The newest is last. */
  all: readonly Machine[] = []
  /** Clusters that run side by side keep apart. */
  readonly #range = `127.${randomInt(101, 255)}.${randomInt(256)}`
  #serial = 0

  add(role: Machine['role']): Machine {
    const address = this.#newAddress()
    const machine = { name: `i-${String(this.#serial).padStart(17, '0')}`, address, role }
    this.all = [...this.all, machine]
    return machine
  }

  remove(name: string): void {
    this.all = this.all.filter((machine) => machine.name !== name)
  }

  addressFor({ spec }: Pod): string {
    const node = this.all.find(({ name }) => name === spec.nodeName)
    return spec.hostNetwork && node ? node.address : this.#newAddress()
  }

  #newAddress(): string {
    return `${this.#range}.${++this.#serial}`
  }
}
