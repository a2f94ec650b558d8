// Joins the model of dns-controller to a real API server and to the lab's zone.
import type { KubeClient, KubeObject } from '../../src/kube/client.js'
import { normalizeName } from '../../src/net/dns-name.js'
import { valuesOf, type RecordSet } from '../aws/record-set.js'
import type { Zone } from '../aws/zone.js'
import type { DnsControllerModel, ModelZone } from '../dns-controller/model.js'
import { listAll, PODS, SERVICES, type Pod } from './objects.js'

interface Service extends KubeObject {
  status: { loadBalancer: { ingress?: { ip: string }[] } }
}

export function modelZoneOf(zone: Zone): ModelZone {
  const modelled = (set: RecordSet) => ({
    name: normalizeName(set.Name),
    type: set.Type,
    ttl: set.TTL ?? 0,
    values: valuesOf(set),
  })
  return {
    list: () => Promise.resolve(zone.list().sets.map(modelled)),
    change(batch) {
      zone.change(
        batch.map(({ action, name, type, ttl, values }) => ({
          Action: action,
          ResourceRecordSet: {
            Name: name,
            Type: type,
            TTL: ttl,
            ResourceRecords: values.map((Value) => ({ Value })),
          },
        })),
      )
      return Promise.resolve()
    },
  }
}

export async function tickAgainst(client: KubeClient, model: DnsControllerModel): Promise<void> {
  const pods = await listAll<Pod>(client, PODS)
  const services = await listAll<Service>(client, SERVICES)
  const outcome = await model.tick({
    pods: pods.map(({ metadata, spec, status }) => ({
      annotations: metadata.annotations ?? {},
      hostNetwork: spec.hostNetwork ?? false,
      nodeName: spec.nodeName,
      addresses: (status.podIPs ?? []).map(({ ip }) => ip),
    })),
    services: services.map(({ metadata, status }) => ({
      annotations: metadata.annotations ?? {},
      addresses: (status.loadBalancer.ingress ?? []).map(({ ip }) => ip),
    })),
  })
  if (outcome === 'failed') throw new Error("Route 53 refuses dns-controller's batch")
}
