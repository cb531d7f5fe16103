apiVersion: v1
kind: Service
metadata:
  name: our-class
spec: { type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ingress-default
spec: { ingressClassName: alb }
