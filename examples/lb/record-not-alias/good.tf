resource "aws_lb" "api" {
  load_balancer_type = "network"
}

resource "aws_lb_listener" "api" {
  load_balancer_arn = aws_lb.api.arn
  port              = 6443
  protocol          = "TCP"
}

resource "aws_route53_record" "api" {
  name = "api.internal.example.com"
  type = "A"

  alias {
    name    = aws_lb.api.dns_name
    zone_id = aws_lb.api.zone_id
  }
}
