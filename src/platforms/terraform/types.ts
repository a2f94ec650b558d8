const KEPT = new Set(
  `aws_lb aws_lb_listener aws_lb_listener_rule aws_lb_target_group aws_lb_target_group_attachment
   aws_elb aws_proxy_protocol_policy aws_route53_record aws_instance
   azurerm_lb azurerm_lb_rule azurerm_lb_probe azurerm_public_ip azurerm_application_gateway
   azurerm_kubernetes_cluster azurerm_kubernetes_cluster_node_pool`.split(/\s+/),
)

/** The usual name of a resource type that we read, and undefined for any other. */
export function keptType(type: string): string | undefined {
  const usual = type.replace(/^aws_alb/, 'aws_lb')
  return KEPT.has(usual) ? usual : undefined
}
