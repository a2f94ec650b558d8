apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: shop
spec:
  version: v1.32.1
  kubeadmConfigSpec:
    preKubeadmCommands:
      - >-
        if [ -f /run/kubeadm/kubeadm.yaml ]; then
        sed -i 's#path: /etc/kubernetes/admin.conf#path: /etc/kubernetes/super-admin.conf#'
        /etc/kubernetes/manifests/kube-vip.yaml; fi
    postKubeadmCommands:
      - >-
        if [ -f /run/kubeadm/kubeadm.yaml ]; then
        sed -i 's#path: /etc/kubernetes/super-admin.conf#path: /etc/kubernetes/admin.conf#'
        /etc/kubernetes/manifests/kube-vip.yaml; fi
    files:
      - path: /etc/kubernetes/manifests/kube-vip.yaml
        content: |
          apiVersion: v1
          kind: Pod
          metadata:
            name: kube-vip
          spec:
            containers:
              - image: ghcr.io/kube-vip/kube-vip:v0.8.0
                env:
                  - { name: cp_enable, value: 'true' }
                  - { name: address, value: 10.0.1.100 }
            volumes:
              - hostPath: { path: /etc/kubernetes/admin.conf }
