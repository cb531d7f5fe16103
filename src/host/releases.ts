import type { Tool } from './host.js';

export type PinnedTool = Exclude<Tool, 'git'>;

export interface Platform {
  os: 'linux' | 'darwin';
  arch: 'amd64' | 'arm64';
}

export interface Release {
  version: string;
  condaPackage: string;
  /** Where its makers publish it: a .tar.gz, and a `sha256sum` listing that names it. */
  download(version: string, platform: Platform): { archive: string; checksums: string };
}

/** What is installed where a tool is not on PATH. */
export const releases: Readonly<Record<PinnedTool, Release>> = {
  helm: {
    version: '4.2.0',
    condaPackage: 'kubernetes-helm',
    download(version, { os, arch }) {
      const archive = `https://get.helm.sh/helm-v${version}-${os}-${arch}.tar.gz`;
      return { archive, checksums: `${archive}.sha256sum` };
    },
  },
  kyverno: {
    version: '1.17.1',
    condaPackage: 'kyverno-cli',
    download: (version, { os, arch }) =>
      onGitHub('kyverno/kyverno', `v${version}`, `kyverno-cli_v${version}_${os}_${arch === 'amd64' ? 'x86_64' : arch}`),
  },
  kustomize: {
    version: '5.8.1',
    condaPackage: 'kustomize',
    download: (version, { os, arch }) =>
      onGitHub('kubernetes-sigs/kustomize', `kustomize%2Fv${version}`, `kustomize_v${version}_${os}_${arch}`),
  },
};

function onGitHub(repository: string, tag: string, name: string): ReturnType<Release['download']> {
  const folder = `https://github.com/${repository}/releases/download/${tag}`;
  return { archive: `${folder}/${name}.tar.gz`, checksums: `${folder}/checksums.txt` };
}
