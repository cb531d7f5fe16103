chart: cert-manager
source: https://github.com/cert-manager/cert-manager
decisions:
  certificate: pkg/util/pki:CertificateTemplateFromCertificate
