import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { devNull } from 'node:os'
import { text } from 'node:stream/consumers'
import { startNameServer, type NameServer } from '../name-server.js'
import { Account } from './account.js'
import { ec2Operation } from './api/ec2.js'
import { elbClassicActions } from './api/elb-classic.js'
import { elbV2Actions } from './api/elb-v2.js'
import type { Operation } from './api/operation.js'
import { elbOperation } from './api/query.js'
import { Route53Api } from './api/route53.js'
import { toXml } from './api/xml.js'
import { AwsError } from './error.js'
import { Faults, type Fault } from './faults.js'
import { allows, type Policy } from './iam.js'
import { ACCOUNT_ID, REGION } from './region.js'

export interface Call {
  /** As IAM names it. */
  action: string
  /** `ok`, the code of the error, or `no reply`. */
  outcome: string
  at: number
}

export async function startAws(account = new Account()): Promise<AwsServer> {
  const names = await startNameServer((name) => [
    ...account.resolve(name, 'A'),
    ...account.resolve(name, 'AAAA'),
  ])
  const aws = new AwsServer(account, names)
  await aws.listen()
  return aws
}

/** Route 53, both kinds of ELB and EC2's security groups, on one loopback port. */
export class AwsServer {
  readonly calls: Call[] = []
  readonly faults = new Faults()
  readonly route53: Route53Api
  /** When set, a request that it does not allow is denied. */
  policy: Policy | undefined
  /** The loopback port at which a child ends up when it dials a balancer. Set it before `env`. */
  apiPort: number | undefined
  readonly #server = createServer((request, response) => {
    text(request).then(
      (body) => this.#answer(this.#operationOf(request, body), response),
      () => response.destroy(),
    )
  })

  constructor(
    readonly account: Account,
    /** The VPC's resolver. */
    readonly names: NameServer,
  ) {
    this.route53 = new Route53Api(account)
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** For a process that is to speak to this server, and to find no real account or network. */
  get env(): Record<string, string> {
    const vpc = `in-vpc.js?dns=${this.names.address}&api=${this.apiPort ?? ''}`
    return {
      NODE_OPTIONS: `--import=${new URL(vpc, import.meta.url).href}`,
      AWS_ENDPOINT_URL: this.url,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: 'lab',
      AWS_SECRET_ACCESS_KEY: 'lab',
      AWS_CONFIG_FILE: devNull,
      AWS_SHARED_CREDENTIALS_FILE: devNull,
      AWS_EC2_METADATA_DISABLED: 'true',
    }
  }

  /** The same for an SDK client in this process. */
  get clientConfig(): {
    endpoint: string
    region: string
    credentials: { accessKeyId: string; secretAccessKey: string }
  } {
    const credentials = { accessKeyId: 'lab', secretAccessKey: 'lab' }
    return { endpoint: this.url, region: REGION, credentials }
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections()
    await Promise.all([once(this.#server, 'close'), this.names.close()])
  }

  #operationOf({ method = '', url = '' }: IncomingMessage, body: string): Operation {
    if (url !== '/') return this.route53.operation(method, new URL(url, this.url), body)
    const form = new URLSearchParams(body)
    const version = form.get('Version')
    if (version === '2015-12-01') return elbOperation(elbV2Actions(this.account), form)
    if (version === '2012-06-01') return elbOperation(elbClassicActions(this.account), form)
    return ec2Operation(this.account, form)
  }

  #answer(operation: Operation, response: ServerResponse): void {
    const call = { action: operation.action, outcome: 'no reply', at: Date.now() }
    this.calls.push(call)
    const denied = this.policy && !allows(this.policy, operation)
    const fault = denied ? 'deny' : this.faults.take(operation.action)
    if (fault === 'hang') return
    if (typeof fault === 'function') fault()

    const { status, outcome, xml } = carryOut(operation, fault)
    if (fault === 'lose-reply') {
      response.destroy()
      return
    }
    call.outcome = outcome
    response.writeHead(status, { 'content-type': 'text/xml' }).end(xml)
  }
}

function carryOut(operation: Operation, fault: Fault | undefined) {
  try {
    refuseIfAsked(operation.action, fault)
    return { status: 200, outcome: 'ok', xml: operation.run() }
  } catch (error) {
    if (!(error instanceof AwsError)) throw error
    const described = { Code: error.code, Message: error.message }
    const xml = operation.action.startsWith('ec2:')
      ? toXml({ Response: { Errors: { Error: described } } })
      : toXml({ ErrorResponse: { Error: { Type: 'Sender', ...described } } })
    return { status: error.status, outcome: error.code, xml }
  }
}

function refuseIfAsked(action: string, fault: Fault | undefined): void {
  if (fault instanceof AwsError) throw fault
  const ec2 = action.startsWith('ec2:')
  if (fault === 'throttle') {
    throw new AwsError(ec2 ? 'RequestLimitExceeded' : 'Throttling', 'Rate exceeded')
  }
  if (fault === 'prior-request') {
    throw new AwsError('PriorRequestNotComplete', 'A prior request has not completed')
  }
  if (fault === 'unavailable') throw new AwsError('ServiceUnavailable', 'Try again later', 503)
  if (fault === 'deny') {
    const user = `arn:aws:sts::${ACCOUNT_ID}:assumed-role/lab/lab`
    const message = `User: ${user} is not authorized to perform: ${action}`
    throw new AwsError(ec2 ? 'UnauthorizedOperation' : 'AccessDenied', message, 403)
  }
}
