import { XMLParser } from 'fast-xml-parser'
import type { RecordSet } from '../record-set.js'
import type { Change } from '../zone.js'

type WireSet = Omit<RecordSet, 'ResourceRecords'> & {
  ResourceRecords?: { ResourceRecord?: { Value: string }[] }
}

interface WireRequest {
  ChangeResourceRecordSetsRequest: {
    ChangeBatch: {
      Changes: { Change?: { Action: Change['Action']; ResourceRecordSet: WireSet }[] }
    }
  }
}

const NOT_TEXT = ['TTL', 'Weight', 'EvaluateTargetHealth', 'MultiValueAnswer']

const parser = new XMLParser({
  isArray: (name) => name === 'Change' || name === 'ResourceRecord',
  // Returning nothing keeps the text as it is; returning the value has it parsed.
  tagValueProcessor: (name, value) => (NOT_TEXT.includes(name) ? value : undefined),
})

export function changesIn(xml: string): Change[] {
  const { ChangeBatch } = (parser.parse(xml) as WireRequest).ChangeResourceRecordSetsRequest
  return (ChangeBatch.Changes.Change ?? []).map(({ Action, ResourceRecordSet }) => {
    const { ResourceRecords, ...set } = ResourceRecordSet
    const values = ResourceRecords?.ResourceRecord
    return { Action, ResourceRecordSet: values ? { ...set, ResourceRecords: values } : set }
  })
}

export function onTheWire({ ResourceRecords, ...set }: RecordSet): object {
  return { ...set, ResourceRecords: ResourceRecords && { ResourceRecord: ResourceRecords } }
}
