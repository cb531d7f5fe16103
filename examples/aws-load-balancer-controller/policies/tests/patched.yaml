apiVersion: v1
kind: Service
metadata:
  name: our-class
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0a1,subnet-0a2
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: type-nlb-ip
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0a1,subnet-0a2
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: external-ip
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0a1,subnet-0a2
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: external-instance
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: instance
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0a1,subnet-0a2
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: scheme-public
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0b1,subnet-0b2
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: scheme-beats-legacy
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
    service.beta.kubernetes.io/aws-load-balancer-internal: 'false'
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0a1,subnet-0a2
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-false
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: 'false'
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0b1,subnet-0b2
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-true
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: 'true'
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0a1,subnet-0a2
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-zero
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: '0'
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0b1,subnet-0b2
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ingress-public
  annotations:
    alb.ingress.kubernetes.io/scheme: internet-facing
    alb.ingress.kubernetes.io/subnets: subnet-0b1,subnet-0b2
spec: { ingressClassName: alb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ingress-default
  annotations:
    alb.ingress.kubernetes.io/subnets: subnet-0a1,subnet-0a2
spec: { ingressClassName: alb }
