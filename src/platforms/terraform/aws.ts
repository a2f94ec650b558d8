import { known, mapFact } from '../../engine/fact.js'
import type { Field } from '../../syntax/field.js'
import { reduceAws } from '../balancer/aws/reduce.js'
import type {
  AwsBalancer,
  AwsListener,
  AwsRecord,
  AwsResource,
  TargetGroup,
} from '../balancer/aws/resources.js'
import { hasItems, type Declaration } from '../balancer/declarations.js'
import type { Balancer, Product } from '../balancer/model.js'
import { immutableOf, isIgnored, labelsOf, type Module } from './module.js'
import { AWS_REMEDIES } from './remedies.js'

const PRODUCTS = new Map<string, Product>([
  ['application', 'aws-application'],
  ['network', 'aws-network'],
])

const NAMED = { name: undefined, name_prefix: undefined }

export function awsBalancers(module: Module): Balancer[] {
  const { declarations, avoidsHairpin } = module
  const readAll = <T>(type: string, read: (declaration: Declaration) => T) =>
    new Map(declarations.ofType(type).map((each) => [each, read(each)]))
  const attachmentsOf = declarations.byOwner(
    'aws_lb_target_group_attachment',
    'target_group_arn',
    'aws_lb_target_group',
  )
  const policiesOf = declarations.byOwner('aws_proxy_protocol_policy', 'load_balancer', 'aws_elb')
  const rulesOf = declarations.byOwner('aws_lb_listener_rule', 'listener_arn', 'aws_lb_listener')

  const classics = readAll('aws_elb', (each) => readClassic(module, each, policiesOf(each)))
  const balancers = readAll('aws_lb', (each) => readBalancer(module, each))
  const groups = readAll('aws_lb_target_group', (each) =>
    readGroup(module, each, attachmentsOf(each)),
  )
  const listeners = declarations.ofType('aws_lb_listener').map((each): AwsListener => {
    const { body } = each
    const [owner, rival] = declarations.referredBy(body.get('load_balancer_arn'), 'aws_lb')
    const actions = [
      body.get('default_action'),
      ...rulesOf(each).map((rule) => rule.body.get('action')),
    ]
    const used = actions.flatMap((action) => declarations.referredBy(action, 'aws_lb_target_group'))
    return {
      ...resourceOf(module, each, {}),
      balancer: owner && !rival ? balancers.get(owner) : undefined,
      groups: [...new Set(used)].flatMap((group) => groups.get(group) ?? []),
      port: body.get('port'),
      protocol: body.get('protocol'),
      idleSeconds: body.get('tcp_idle_timeout_seconds'),
    }
  })
  return reduceAws({
    balancers: [...classics.values(), ...balancers.values()],
    groups: [...groups.values()],
    records: () =>
      declarations.ofType('aws_route53_record').map((each) => readRecord(module, each)),
    listeners,
    avoidsHairpin,
    remedies: AWS_REMEDIES,
  })
}

function resourceOf(
  module: Module,
  declaration: Declaration,
  immutable: Record<string, string | undefined>,
): AwsResource {
  const { id, body, replacement, moved } = declaration
  return {
    id,
    at: body.at,
    labels: labelsOf(declaration),
    replacement,
    moved,
    immutable: immutableOf(module, declaration, immutable),
  }
}

function anyBalancer(module: Module, declaration: Declaration): Omit<AwsBalancer, 'product'> {
  const { body } = declaration
  const tags = body.get('tags')
  return {
    ...resourceOf(module, declaration, {
      ...NAMED,
      internal: 'false',
      customer_owned_ipv4_pool: '',
    }),
    internal: body.get('internal').boolean(false),
    idleSeconds: body.get('idle_timeout').number(60),
    madeByKops:
      tags.get('KubernetesCluster').present && tags.get('Name').text()?.startsWith('api.'),
  }
}

function readBalancer(module: Module, declaration: Declaration): AwsBalancer {
  const { body } = declaration
  const type = body.get('load_balancer_type').string('application')
  return {
    ...anyBalancer(module, declaration),
    product: mapFact(type, (name) => PRODUCTS.get(name)),
    hasSecurityGroups: isIgnored(declaration, 'security_groups')
      ? undefined
      : hasItems(body.get('security_groups')),
    hasStaticAddresses: body
      .get('subnet_mapping')
      .items()
      .some((each) => each.opaque || each.get('private_ipv4_address').text()),
  }
}

function readClassic(
  module: Module,
  declaration: Declaration,
  policies: Declaration[],
): AwsBalancer {
  const { body } = declaration
  const listeners = body
    .get('listener')
    .items()
    .filter(({ opaque }) => !opaque)
  return {
    ...anyBalancer(module, declaration),
    product: known('aws-classic', body.at),
    classic: {
      listeners: listeners.map((each) => ({
        at: each.at,
        port: each.get('lb_port'),
        protocol: each.get('lb_protocol'),
        instancePort: each.get('instance_port'),
        instanceProtocol: each.get('instance_protocol'),
      })),
      checkTarget: blockOf(body, 'health_check').get('target'),
      proxyPorts: policies.flatMap((policy) => policy.body.get('instance_ports').items()),
    },
  }
}

function readGroup(
  module: Module,
  declaration: Declaration,
  attachments: Declaration[],
): TargetGroup {
  const { body } = declaration
  const check = blockOf(body, 'health_check')
  const immutable = { ...NAMED, port: undefined, protocol: undefined, vpc_id: undefined }
  return {
    ...resourceOf(module, declaration, { ...immutable, target_type: 'instance' }),
    port: body.get('port'),
    protocol: body.get('protocol'),
    targetType: body.get('target_type'),
    preserveClientIp: body.get('preserve_client_ip'),
    proxyProtocol: body.get('proxy_protocol_v2'),
    check: {
      // Once the block is there, the provider's default is HTTP, even for a TCP group.
      protocol: check.present || check.opaque ? check.get('protocol').string('HTTP') : undefined,
      path: check.get('path'),
      port: check.get('port'),
      matcher: check.get('matcher'),
    },
    targets: attachments.map(({ body, repeated }) => ({
      id: body.get('target_id'),
      port: body.get('port'),
      repeated,
    })),
  }
}

function readRecord({ declarations }: Module, { id, body }: Declaration): AwsRecord {
  const values = body.get('records')
  const [balancer] = [body.get('alias'), values].flatMap((field) =>
    declarations.referredBy(field, 'aws_lb', 'aws_elb'),
  )
  const instances = declarations.referredBy(values, 'aws_instance').map((each) => each.id)
  const isPerNode = /\$\{(count|each)\./.test(body.get('name').text() ?? '')
  return {
    id,
    at: body.at,
    name: body.get('name'),
    type: body.get('type'),
    values,
    instances,
    balancer: balancer?.id,
    isDeliberate: isPerNode || Boolean(body.get('health_check_id').text()),
  }
}

/** A block that occurs once. Terraform 0.11 let it be written as an attribute. */
function blockOf(body: Field, name: string): Field {
  const field = body.get(name)
  return field.entries().length > 0 ? field : field.get(0)
}
