chart: ingress-nginx
source: https://github.com/kubernetes/ingress-nginx
tag: controller-v{appVersion}
decisions:
  configuration-snippet: internal/ingress/annotations/snippet:snippet.Parse
  server-snippet: internal/ingress/annotations/serversnippet:serverSnippet.Parse
