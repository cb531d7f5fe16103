apiVersion: v1
kind: Service
metadata:
  name: being-deleted
  deletionTimestamp: '2026-01-01T00:00:00Z'
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: our-class
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: other-class
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip
spec: { type: LoadBalancer, loadBalancerClass: example.com/other }
---
apiVersion: v1
kind: Service
metadata:
  name: type-nlb-ip
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: external-ip
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: external-instance
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: instance
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: external-without-target
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: in-tree-nlb
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
spec: { type: LoadBalancer }
---
apiVersion: v1
kind: Service
metadata:
  name: scheme-public
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: scheme-beats-legacy
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
    service.beta.kubernetes.io/aws-load-balancer-internal: 'false'
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: scheme-unknown
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: external
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-false
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: 'false'
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-true
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: 'true'
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-zero
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: '0'
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: v1
kind: Service
metadata:
  name: legacy-not-a-bool
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-internal: 0.0.0.0/0
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ingress-public
  annotations:
    alb.ingress.kubernetes.io/scheme: internet-facing
spec: { ingressClassName: alb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ingress-default
spec: { ingressClassName: alb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: other-ingress-class
spec: { ingressClassName: nginx }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: grouped
  annotations:
    alb.ingress.kubernetes.io/group.name: shared
spec: { ingressClassName: alb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ingress-with-subnets
  annotations:
    alb.ingress.kubernetes.io/subnets: subnet-0c1
spec: { ingressClassName: alb }
---
apiVersion: v1
kind: Service
metadata:
  name: service-with-subnets
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-subnets: subnet-0c1
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
