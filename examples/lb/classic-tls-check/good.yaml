Resources:
  Api:
    Type: AWS::ElasticLoadBalancing::LoadBalancer
    Properties:
      Listeners:
        - Protocol: TCP
          LoadBalancerPort: 6443
          InstancePort: 6443
      HealthCheck:
        Target: TCP:6443
