resource "aws_lb" "api" {
  load_balancer_type = "network"
  internal           = true
}

resource "aws_lb_listener" "api" {
  load_balancer_arn = aws_lb.api.arn
  port              = 6443
  protocol          = "TCP"

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.api.arn
  }
}

resource "aws_lb_target_group" "api" {
  port        = 6443
  protocol    = "TCP"
  target_type = "instance"

  preserve_client_ip = false
}
