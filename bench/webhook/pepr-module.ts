// The same two jobs as a Pepr module. It runs in the folder where Pepr is installed.
import { createRequire } from 'node:module'
import { Server } from 'node:net'
import { resolve } from 'node:path'
import { CLAIM, NAME } from './reviews.js'

// Pepr listens on every interface, and has no setting for it.
const { listen } = Server.prototype
Server.prototype.listen = function (port) {
  return listen.call(this, port, '127.0.0.1')
}

const { a, Capability, PeprModule } = createRequire(resolve('package.json'))('pepr')
const capability = new Capability({ name: 'bench', description: 'Guards one name.' })
const claimsOf = (pod) => pod.Raw.metadata.annotations?.[CLAIM]?.split(',') ?? []

capability
  .When(a.Pod)
  .IsCreated()
  .InNamespace('kube-system')
  .WithLabel('k8s-app', 'kube-apiserver')
  .Mutate((pod) => {
    if (!claimsOf(pod).includes(NAME)) return
    const kept = claimsOf(pod).filter((name) => name !== NAME)
    if (kept.length > 0) pod.SetAnnotation(CLAIM, kept.join(','))
    else pod.RemoveAnnotation(CLAIM)
    pod.SetAnnotation('fairlead/removed', JSON.stringify({ internal: [NAME] }))
  })
  .Validate((pod) =>
    claimsOf(pod).includes(NAME) ? pod.Deny(`This pod claims ${NAME}.`) : pod.Approve(),
  )

const pepr = { uuid: 'bench', onError: 'reject', alwaysIgnore: { namespaces: [] } }
new PeprModule({ description: 'bench', pepr }, [capability], { deferStart: true }).start(
  Number(process.env.PORT),
)
