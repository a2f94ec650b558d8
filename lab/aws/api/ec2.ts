import type { Account, IngressRule } from '../account.js'
import { AwsError } from '../error.js'
import type { Operation } from './operation.js'
import { listIn, notFound } from './query.js'
import { toXml } from './xml.js'

export function ec2Operation(account: Account, form: URLSearchParams): Operation {
  const name = form.get('Action') ?? ''
  return {
    action: `ec2:${name}`,
    run() {
      if (name !== 'DescribeSecurityGroups') {
        throw new AwsError('InvalidAction', `The action ${name} is not valid`)
      }
      const item = listIn(form, 'GroupId').map((groupId) => {
        const rules =
          account.securityGroups.get(groupId) ??
          notFound('InvalidGroup.NotFound', `The security group '${groupId}'`)
        return { groupId, ipPermissions: { item: rules.map(describeRule) } }
      })
      return toXml({ DescribeSecurityGroupsResponse: { securityGroupInfo: { item } } })
    },
  }
}

function describeRule({ protocol, ports, cidrs = [], groups = [], prefixLists = [] }: IngressRule) {
  const v6 = cidrs.filter((cidr) => cidr.includes(':'))
  const v4 = cidrs.filter((cidr) => !cidr.includes(':'))
  return {
    ipProtocol: protocol,
    fromPort: ports?.[0],
    toPort: ports?.[1],
    ipRanges: { item: v4.map((cidrIp) => ({ cidrIp })) },
    ipv6Ranges: { item: v6.map((cidrIpv6) => ({ cidrIpv6 })) },
    groups: { item: groups.map((groupId) => ({ groupId })) },
    prefixListIds: { item: prefixLists.map((prefixListId) => ({ prefixListId })) },
  }
}
