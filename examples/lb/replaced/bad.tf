resource "aws_lb" "api" {
  load_balancer_type = "network"
  security_groups    = [aws_security_group.api.id]
}

resource "aws_lb_listener" "api" {
  load_balancer_arn = aws_lb.api.arn
  port              = 6443
  protocol          = "TCP"
}
