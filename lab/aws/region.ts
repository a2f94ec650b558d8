export const REGION = 'us-east-1'
export const ACCOUNT_ID = '123456789012'

/** The zones that AWS keeps the names of this region's load balancers in. */
export const BALANCER_ZONE = { network: 'Z26RNL4JYFTOTI', classic: 'Z35SXDOTRQ7X7K' } as const

/** What old Classic balancers report as their zone. Route 53 accepts it and lists the new id. */
export const OLD_CLASSIC_ZONE = 'Z3DZXE0Q79N41H'

/** The zone that holds a load balancer's name, or undefined for any other name. */
export function balancerZoneOf(name: string): string | undefined {
  if (name.endsWith(`.elb.${REGION}.amazonaws.com.`)) return BALANCER_ZONE.network
  if (name.endsWith(`.${REGION}.elb.amazonaws.com.`)) return BALANCER_ZONE.classic
  return undefined
}
