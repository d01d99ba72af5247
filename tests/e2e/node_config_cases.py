"""Single NodeConfig parts, each with the findings it must get: "E code", "W code" or none.

The severities are model-labelled.
"""

import base64

PEM = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n"
CA = base64.b64encode(PEM.encode()).decode()

# What stands under spec.kubelet.config.
CONFIG = {
    "": [
        "maxPods: 110.0", "maxPods: 0x10", "maxPods: null", "podPidsLimit: -1",
        "cpuManagerPolicy: ''", "syncFrequency: '0'", "syncFrequency: 1h30m0.5s",
        "evictionHard: {memory.available: 5.5%, nodefs.available: null, pid.available: '1000'}",
        "systemReserved: {cpu: '0.5', memory: '1e9'}", "containerLogMaxSize: 50Mi",
        "logging: {flushFrequency: 5000000000, vmodule: [{filePattern: a, verbosity: 4}]}",
        "tracing: {endpoint: 'localhost:4317'}", "tracing: {endpoint: 'unix:///a'}",
        "logging: {format: json, vmodule: []}", "evictionHard: {nodefs.available: 0%}",
        "allowedUnsafeSysctls: ['net.*', net/ipv4/a, 'kernel.msg*', kernel.sem, fs.mqueue.a]",
        "evictionMinimumReclaim: {memory.available: 0Mi}",
        "featureGates: {NodeSwap: true, ContainerCheckpoint: false}",
        "logging: {flushFrequency: 5s, format: json}", "memoryThrottlingFactor: 1",
        "reservedMemory: [{numaNode: 0, limits: {memory: 1Gi, hugepages-2Mi: 2097152}}]",
        "enforceNodeAllocatable: [pods, kube-reserved]", "enforceNodeAllocatable: [none]",
        "enforceNodeAllocatable: []", "clusterDNS: ['fd00::a']", "resolvConf: ''",
        "tlsCipherSuites: [TLS_AES_128_GCM_SHA256], tlsMinVersion: VersionTLS13",
        "featureGates: {MemoryQoS: true, SidecarContainers: true}",
        "userNamespaces: {idsPerPod: 131072}", "staticPodURLHeader: {X-A: [b]}",
        "registerWithTaints: [{key: node-role.kubernetes.io/a, effect: NoExecute}]",
        "shutdownGracePeriod: 20s, shutdownGracePeriodCriticalPods: 20s",
        "maxParallelImagePulls: 5", "imageMaximumGCAge: 0s, imageMinimumGCAge: 1h",
    ],
    "E wrong-type": [
        "maxPods: '110'", "maxPods: 1.5", "failSwapOn: 'false'", "clusterDNS: 10.0.0.10",
        "syncFrequency: 30", "syncFrequency: 0", "kubeReserved: {cpu: 1}",
        "evictionHard: {memory.available: 100}", "featureGates: {MemoryQoS: 'true'}",
        "reservedSystemCPUs: 0", "registerWithTaints: ['a=b:NoSchedule']",
        "registerWithTaints: [{key: a, value: true, effect: NoSchedule}]",
        "evictionMaxPodGracePeriod: 30s", "featureGates: [MemoryQoS]",
    ],
    "E out-of-range": [
        "maxPods: -1", "maxPods: 2147483648", "oomScoreAdj: -1001", "containerLogMaxFiles: 1",
        "containerLogMonitorInterval: 2s", "cpuCFSQuotaPeriod: 2s", "memoryThrottlingFactor: 0",
        "memoryThrottlingFactor: 1.1", "logging: {verbosity: -1}", "readOnlyPort: 65536",
        "evictionHard: {nodefs.available: 101%}", "kubeReserved: {memory: -1Gi}",
        "userNamespaces: {idsPerPod: 1000}", "imageMaximumGCAge: -1m", "maxParallelImagePulls: 0",
        "crashLoopBackOff: {maxContainerRestartPeriod: 10m}", "shutdownGracePeriod: 500ms",
        "evictionHard: {memory.available: 0Mi}",
        "iptablesDropBit: 32", "reservedMemory: [{limits: {memory: 0}}]",
    ],
    "E bad-format": [
        "syncFrequency: '30'", "syncFrequency: ''", "imageMaximumGCAge: 1w",
        "containerLogMaxSize: 10MB", "evictionHard: {nodefs.available: 10 %}",
        "evictionSoftGracePeriod: {memory.available: 1min}", "systemReserved: {memory: 1gi}",
        "clusterDNS: [10.0.0.10/32]", "address: localhost", "podCIDR: 10.0.0.0",
        "tracing: {endpoint: 'http://a:4317'}", "tracing: {endpoint: 'unix:a'}",
        "podLogsDir: logs", "podLogsDir: /logs/",
        "reservedSystemCPUs: 0..3", "showHiddenMetricsForVersion: v1.33",
        "registerWithTaints: [{key: a b, effect: NoSchedule}]",
        "registerWithTaints: [{key: a, value: a/b, effect: NoSchedule}]",
    ],
    "E unknown-value": [
        "allowedUnsafeSysctls: [vm.max_map_count]",
        "cpuManagerPolicy: Static", "memoryManagerPolicy: static", "cgroupDriver: cgroupv2",
        "tlsCipherSuites: [ECDHE-RSA-AES128-GCM-SHA256]", "tlsMinVersion: TLS12",
        "memorySwap: {swapBehavior: UnlimitedSwap}", "logging: {format: JSON}",
        "registerWithTaints: [{key: a, effect: NO_SCHEDULE}]", "kind: KubeletConfig",
        "apiVersion: kubelet.config.k8s.io/v1", "enforceNodeAllocatable: [pod]",
    ],
    "E unknown-field": [
        "imageGCHighThreshold: 80", "registryQPS: 10",
        "maxPod: 1", "max-pods: 1", "flags: []", "maxPodsExpression: '1'",
        "evictionHard: {disk.available: 1Gi}", "kubeReserved: {storage: 1Gi}",
        "featureGates: {InstanceIdNodeName: true}", "featureGates: {memoryQoS: true}",
        "authentication: {anonymous: {enable: false}}", "reservedMemory: [{limits: {cpu: 1}}]",
        "registerWithTaints: [{key: a, effect: NoSchedule, timeAdded: '2025-01-31T12:00:00Z'}]",
    ],
    "E missing-field": ["registerWithTaints: [{key: a}]"],
    "E conflicting-fields": [
        "logging: {format: json, vmodule: [{filePattern: a, verbosity: 1}]}",
        "imageGCHighThresholdPercent: 60, imageGCLowThresholdPercent: 60",
        "serializeImagePulls: true, maxParallelImagePulls: 2",
        "shutdownGracePeriod: 10s, shutdownGracePeriodCriticalPods: 20s",
        "shutdownGracePeriod: 1m, shutdownGracePeriodByPodPriority: [{priority: 0}]",
        "imageMaximumGCAge: 1h, imageMinimumGCAge: 2h", "enforceNodeAllocatable: [none, pods]",
        "reservedSystemCPUs: '0', kubeReservedCgroup: /a", "enforceNodeAllocatable: [pods, pods]",
        "shutdownGracePeriod: 1m, featureGates: {GracefulNodeShutdown: false}",
        "enforceNodeAllocatable: [kube-reserved], kubeReservedCgroup: ''",
    ],
    "W unknown-field": [
        "featureGates: {SomethingQuiteNew: true}", "shutdownPolicy: a",
        "MaxPods: 1", "somethingQuiteNew: 1", "nodeLabels: {a: b}",
        "featureGates: {GracefulNodeShutdwn: true}", "systemReserved: {hugepages-2Mi: 1Gi}",
    ],
    "E kubelet-version": ["runOnce: true", "featureGates: {PodSecurity: true}"],
    "W out-of-range": ["kubeReserved: {memory: 500m}", "systemReserved: {cpu: '500'}"],
    "W unknown-value": ["memoryReservationPolicy: Other", "allowedUnsafeSysctls: [kernel.a]"],
    "W kubelet-version": [
        "featureGates: {CPUManager: true}",
        "featureGates: {NodeSwap: false}", "featureGates: {AllowServiceLBStatusOnNonLB: true}",
    ],
}

# The items of spec.kubelet.flags, with ";" between them.
FLAGS = {
    "": [
        "--max-pods;110", "--max_pods=0x10 -v 4", "-v4", "-v=4", "--fail-swap-on",
        "--fail-swap-on=F", "--node-labels=a,b=,c=d,", '--node-labels="a=b,c=d"', "--node-labels=",
        "--node-labels='a=b, c=d'", "--node-labels=topology.kubernetes.io/zone=a",
        "--node-labels=a=b;--node-labels=c=d", "--oom-score-adj -999", "--v=2;;--max-pods=1\n",
        "--register-with-taints=a:NoSchedule,a=b:NoExecute,node-role.kubernetes.io/a:NoSchedule",
        "--eviction-hard=memory.available<1Gi,nodefs.available<10%", "--cluster-dns=1.1.1.1,::1",
        "--node-ip=10.0.0.1,fd00::1", "--vmodule=a=1,b*=2,", "--vmodule=;--logging-format=json",
        "--kube-reserved=cpu=1,memory=1Gi", "--feature-gates=MemoryQoS=true",
        "--allowed-unsafe-sysctls=net.*,kernel.msg*", "--reserved-memory=0:memory=1Gi",
    ],
    "E bad-flag": [
        "max-pods=1", "--fail-swap-on false", "--node-labels=a=b, c=d", "--max-pods",
        "--node-labels;--v=2", "--help", "--version",
    ],
    "E unknown-flag": [
        "-max-pods=1", "--maxPods=1", "--Node-Labels=a", "--max-pod 1", "---v=1",
        "--container-runtime=remote", "--register-with-taint=a:NoSchedule",
    ],
    "E bad-format": [
        "--node-ip=$(hostname)", "--vmodule=a", "--vmodule=a=b", "--vmodule==1",
        "--max-pods=many", "--max-pods=1.0", "--max-pods=", "--max-pods=4294967296",
        "--fail-swap-on=no", "--sync-frequency=30", "--address=a", "--node-labels=a=b=c",
        "--node-labels=A.com/b", "--node-labels==a", "--node-labels=a=" + "b" * 64,
        "--node-labels=a=$(hostname)", "--register-with-taints=a=b",
        "--register-with-taints=a:NoSchedule,", "--register-with-taints=a=b/c:NoSchedule",
        "--eviction-hard=memory.available=1Gi", "--kube-reserved=cpu", "--kube-reserved=memory=1GB",
        "--feature-gates=MemoryQoS=yes", "--cluster-dns=dns",
    ],
    "E restricted-label": ["--node-labels=kubernetes.io/role=a", "--node-labels a,x.k8s.io/b"],
    "E unknown-value": ["--register-with-taints=a:noschedule", "--topology-manager-policy=numa"],
    "E unknown-field": ["--eviction-hard=memory<1Gi"],
    "E out-of-range": ["--max-pods=-1", "--image-gc-high-threshold=101"],
    "E duplicate-key": ["--register-with-taints=a=b:NoSchedule,a=c:NoSchedule"],
    "E conflicting-fields": [
        "--image-gc-high-threshold=50;--image-gc-low-threshold=60",
        "--vmodule=a=1;--logging-format=json",
    ],
    "W unknown-flag": ["--warm-sandbox-pool 3"],
    "W kubelet-version": ["--cloud-config=a", "--feature-gates=CPUManager=true"],
    "W replaced-setting": ["--register-with-taints=a:NoSchedule;--register-with-taints=b:NoExecute"],
    "W ignored-setting": ["--v=2\n;--max-pods=1"],
}

EXPRESSION = {
    "": [
        "", "30", "0x20", "2147483647", "max_pods // all\n", "(default_enis -1) * -(1 - 5) % 7",
        "max_pods > 110 && !(ips_per_eni == 4) ? 110 : max_pods < 8 ? 8 : max_pods",
        "int(double(max_pods) * 0.9)", "double(max_pods) * 1e-1", "uint(max_pods) + 2u",
        "[max_pods, 110].filter(n, n <= 110)[0]", "{1: 10, 2: 20}[default_enis]",
        "default_enis in [1, 2] ? 10 : size('abc')", "int('3' + \"0\")", "7 / 2 + 9 % 5 * 2",
    ],
    "W nodeadm-version": ["vcpus * 10 + physical_memory_mib / 1024"],
    "E bad-expression": [
        " ", "maxPods", "min(max_pods, 110)", "math.least(max_pods, 110)", "[1, 2].min()",
        "max_pods * 0.9", "max_pods > 1.5 ? 1 : 2", "max_pods +", "(max_pods", "max_pods)",
        "max_pods 2", "max_pods ** 2", "max_pods = 2", "max_pods > 110", "max_pods ? 1 : 2",
        "max_pods > 1 ? 1", "true ? 1 : 'a'", "0", "-5", "2 - 2", "2147483648", "99999999999",
        "max_pods / (1 - 1)", "${max_pods}", "1x", "'a", "int()", "max_pods.size()", "!max_pods",
        "[1].map(n, n)[n]", "1 / 2", "6 % 3", "5 * 0", "-1 + 1", "[1]", "max_pods > 1 and true ? 1 : 2",
    ],
}

CRI = 'plugins."io.containerd.grpc.v1.cri"'
IMAGES = 'plugins."io.containerd.cri.v1.images"'
RUNTIME = 'plugins."io.containerd.cri.v1.runtime"'
CONTAINERD = {
    "": [
        "", "# nothing", 'timeouts = {\n  "\\e\\x41" = "1s"\n}', f"version = 2\n[{CRI}]",
        f"version = 3\n[{IMAGES}]\ndiscard_unpacked_layers = false",
        f"[{CRI}.containerd.runtimes.a.options]\nSystemdCgroup = true\nTypeUrl = 'a'",
        f"[{CRI}]\nsystemd_cgroup = false\ncontainerd.default_runtime.runtime_type = ''",
        f"[{CRI}.containerd.runtimes.a]\ncgroup_writable = true\nsandbox_mode = 'shim'",
        f"[{CRI}]\nstream_server_port = '0'\n[{RUNTIME}.cni]\nbin_dir = ''\nbin_dirs = ['/a']",
        f"[{RUNTIME}.containerd]\ndefault_runtime_name = 'nvidia'",
        f"[proxy_plugins.a]\ntype = 'snapshot'\n[{IMAGES}]\nsnapshotter = 'a'",
        "[plugins.'io.containerd.runtime.v2.task']\nsched_core = true",
    ],
    "E syntax": ["a = b", "[a", "a: 1", "a = True"],
    "E duplicate-key": ["root = '/a'\nroot = '/b'"],
    "E wrong-type": [
        'version = "2"', f'[{CRI}.containerd]\ndiscard_unpacked_layers = "false"',
        f"[{IMAGES}.pinned_images]\nsandbox = 1", f"[{RUNTIME}]\ncdi_spec_dirs = '/a'",
        "[plugins.'io.containerd.nri.v1.nri']\ndisable = 'false'",
    ],
    "E bad-format": [f"[{IMAGES}]\nimage_pull_progress_timeout = '5'", "disabled_plugins = ['cri']"],
    "E unknown-value": [f"[{RUNTIME}.containerd.runtimes.a]\nio_type = 'pipe'"],
    "E unknown-field": ["[plugins.io.containerd.grpc.v1.cri]", "[plugins.cri]"],
    "E conflicting-fields": ["disabled_plugins = ['io.containerd.cri.v1.images']"],
    "W unknown-field": [
        "a = 1", f"[{CRI}]\ndiscard_unpacked_layers = false", f"[{IMAGES}]\nsandbox_image = 'a'",
        f"[{RUNTIME}.containerd]\nsnapshotter = 'native'", f"[{RUNTIME}.registry]",
        "[plugins.'io.containerd.grpc.v1.cri.containerd']", "[plugins.'io.containerd.cri.v1.image']",
    ],
    "W ignored-setting": [
        f"[{CRI}]\nsystemd_cgroup = true", f"[{CRI}.registry.configs.a.tls]",
        f"[{CRI}.cni]\nbin_dirs = ['/a']",
    ],
    "W conflicting-fields": [f"[{CRI}.registry.mirrors.a]"],
    "W containerd-version": [
        "version = 3", f"version = 2\n[{IMAGES}]", f"[{IMAGES}]\n[{CRI}.containerd]",
        f"# {IMAGES}\n[{CRI}]\nenable_cdi = true",
    ],
}

# What stands under spec.
SPEC = {
    "": [
        "cluster: {name: '', cidr: '', apiServerEndpoint: '', certificateAuthority: ''}",
        f"cluster: {{certificateAuthority: {CA}, name: 2024-01-01, id: 1.2.3}}",
        "cluster: {apiServerEndpoint: 'HTTPS://[fd00::1]:443/', cidr: 10.0.0.1/16}",
        "cluster: {name: !!str 1, id: !!binary YQ==}", "cluster: null, kubelet: {flags: [null]}",
        "instance: {localStorage: {strategy: raid0}}", "instance: {localStorage: {strategy: none}}",
        "instance: {environment: {kubelet: null, soci-snapshotter: {a_1: null}}}",
        "instance: {network: {nameservers: ['1.1.1.1:53#a.b', 'fe80::1%eth0', '[::1]:53 ::2']}}",
        "instance: {network: {domains: ['~.', a.example., '~corp b']}}",
        "containerd: {baseRuntimeSpec: {process: {noNewPrivileges: true}, linux: {a: 1}}}",
    ],
    "E bad-format": [
        "cluster: {apiServerEndpoint: 'https://'}", "cluster: {apiServerEndpoint: 'tcp://a'}",
        "cluster: {apiServerEndpoint: 'https://a b'}", "cluster: {cidr: 10.0.0.0/33}",
        "cluster: {apiServerEndpoint: 'https://https://a'}",
        "cluster: {cidr: 010.0.0.0/8}", "cluster: {certificateAuthority: YQ}",
        "cluster: {certificateAuthority: YWJj YWJj}", "instance: {network: {nameservers: [a.b]}}",
        f"cluster: {{certificateAuthority: !!binary {CA}}}",
    ],
    "E wrong-type": [
        "cluster: {name: no}", "cluster: {id: 1e3}", "cluster: {enableOutpost: 'true'}",
        "cluster: []", "kubelet: {maxPodsExpression: 30}", "kubelet: {config: 'a: 1'}",
        "kubelet: {flags: [{--v: 1}]}", "containerd: {config: {a: 1}}",
        "instance: {environment: {default: [A=b]}}", "featureGates: {FastImagePull: 1}",
        "instance: {environment: {HTTP_PROXY: a}}",
        "containerd: {baseRuntimeSpec: {process: {rlimits: [{soft: '1'}]}}}",
    ],
    "E unknown-field": [
        "Cluster: {}", "cluster: {region: a}", "kubelet: {labels: {a: b}}",
        "featureGates: {fastImagePull: true}", "featureGates: {MemoryQoS: true}",
    ],
    "E unknown-value": ["instance: {localStorage: {disabledMounts: [podlogs]}}"],
    "E out-of-range": ["containerd: {baseRuntimeSpec: {process: {rlimits: [{soft: -1}]}}}"],
    "E unloadable-yaml": [
        'cluster: {id: "a\\/b"}', "cluster: {name: !!float a}",
        "containerd: {baseRuntimeSpec: {linux: {a: .inf}}}", "cluster: {id: a?b}",
        "containerd: {baseRuntimeSpec: {linux: {~: 1}}}", "cluster: {name: !!binary a}",
    ],
    "E unquoted-text": ["instance: {environment: {default: {ON: a}}}"],
    "W bad-format": [
        "cluster: {apiServerEndpoint: 'http://a'}", "cluster: {cidr: 'fd00::0/108'}",
        "cluster: {name: a b}", 'cluster: {name: "a\\n"}', "cluster: {name: -a}",
        "cluster: {name: 'arn:aws:eks:r:1:cluster/a'}", "instance: {localStorage: {mountPath: a}}",
        "instance: {network: {domains: ['a,b']}}",
        'instance: {environment: {default: {A: "b\\n"}}}',
    ],
    "W not-a-certificate": [
        f"cluster: {{certificateAuthority: {base64.b64encode(CA.encode()).decode()}}}",
        f"cluster: {{certificateAuthority: {CA[:44]}}}",
    ],
    "W ignored-setting": [
        "instance: {environment: {Default: {A: b}}}", "instance: {environment: {a: {A-B: c}}}",
    ],
    "W ignored-tag": ["cluster: {name: !Ref Name}"],
    "W unknown-field": ["containerd: {baseRuntimeSpec: {rlimits: []}}"],
}

HEAD = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
WHOLE = {
    "": [
        "APIVERSION: node.eks.aws/v1alpha1\nKind: NodeConfig\n", f"%YAML 1.1\n---\n{HEAD}---\n",
        HEAD + "metadata: {name: a, creationTimestamp: null, labels: {a: b}}\n",
        '{"apiVersion": "node.eks.aws\\/v1alpha1", "kind": "NodeConfig"}',
    ],
    "E missing-field": ["kind: NodeConfig\n"],
    "E unknown-value": [HEAD.replace("NodeConfig", "nodeconfig")],
    "E unloadable-yaml": [f"%YAML 1.2\n---\n{HEAD}"],
    "E extra-document": [f"{HEAD}---\n{HEAD}"],
    "E empty-node-config, E extra-document": [f"---\n---\n{HEAD}"],
    "E wrong-type": [HEAD + "metadata: {labels: {a: 1}}\n"],
    "E bad-format": [HEAD + "metadata: {creationTimestamp: today}\n"],
}
