/* The kubelet's feature gates. It stops at one that it does not know, but each release has others,
 * so a name that is on neither list passes unless it looks like a slip. */
#include "check/kubelet/kubelet.h"

#include "base/suggest.h"

/* Some that older releases had and 1.34 refuses. */
static const char removed_gates[] =
    "CPUManager|CSIMigration|CSIMigrationAWS|DRAControlPlaneController|DevicePlugins|"
    "DisableKubeletCloudCredentialProviders|DynamicKubeletConfig|EphemeralContainers|"
    "ExpandCSIVolumes|IPv6DualStack|KubeletCredentialProviders|LocalStorageCapacityIsolation|"
    "PodSecurity|SeccompDefault|TTLAfterFinished|TopologyManager|VolumeCapacityPriority";

/* Those that `kubelet --help` lists in 1.34. It leaves out gates that are stable or deprecated. */
static const char listed_gates[] =
    "APIResponseCompression|APIServerIdentity|APIServingWithRoutine|AllAlpha|AllBeta|"
    "AllowParsingUserUIDFromCertAuth|AllowUnsafeMalformedObjectDeletion|CBORServingAndStorage|"
    "CPUManagerPolicyAlphaOptions|CPUManagerPolicyBetaOptions|CSIVolumeHealth|"
    "ClearingNominatedNodeNameAfterBinding|ClientsAllowCBOR|ClientsPreferCBOR|"
    "CloudControllerManagerWebhook|ClusterTrustBundle|ClusterTrustBundleProjection|ComponentFlagz|"
    "ComponentStatusz|ConcurrentWatchObjectDecode|ContainerCheckpoint|ContainerRestartRules|"
    "ContainerStopSignals|ContextualLogging|CoordinatedLeaderElection|"
    "CrossNamespaceVolumeDataSource|CustomCPUCFSQuotaPeriod|DRAAdminAccess|DRAConsumableCapacity|"
    "DRADeviceBindingConditions|DRADeviceTaints|DRAExtendedResource|DRAPartitionableDevices|"
    "DRAPrioritizedList|DRAResourceClaimDeviceStatus|DRASchedulerFilterTimeout|"
    "DeclarativeValidation|DeclarativeValidationTakeover|DeploymentReplicaSetTerminatingReplicas|"
    "DetectCacheInconsistency|DisableCPUQuotaWithExclusiveCPUs|EnvFiles|EventedPLEG|"
    "ExternalServiceAccountTokenSigner|GracefulNodeShutdown|"
    "GracefulNodeShutdownBasedOnPodPriority|HPAConfigurableTolerance|HPAScaleToZero|"
    "HostnameOverride|ImageMaximumGCAge|ImageVolume|InOrderInformers|InPlacePodVerticalScaling|"
    "InPlacePodVerticalScalingExclusiveCPUs|InPlacePodVerticalScalingExclusiveMemory|"
    "InTreePluginPortworxUnregister|InformerResourceVersion|JobManagedBy|"
    "KubeletCrashLoopBackOffMax|KubeletEnsureSecretPulledImages|KubeletFineGrainedAuthz|"
    "KubeletInUserNamespace|KubeletPSI|KubeletPodResourcesDynamicResources|KubeletPodResourcesGet|"
    "KubeletSeparateDiskGC|KubeletServiceAccountTokenForCredentialProviders|ListFromCacheSnapshot|"
    "LocalStorageCapacityIsolationFSQuotaMonitoring|LoggingAlphaOptions|LoggingBetaOptions|"
    "MatchLabelKeysInPodTopologySpread|MatchLabelKeysInPodTopologySpreadSelectorMerge|"
    "MaxUnavailableStatefulSet|MemoryQoS|MutableCSINodeAllocatableCount|MutatingAdmissionPolicy|"
    "NodeLogQuery|NominatedNodeNameForExpectation|OpenAPIEnums|PodAndContainerStatsFromCRI|"
    "PodCertificateRequest|PodDeletionCost|PodLevelResources|PodLogsQuerySplitStreams|"
    "PodObservedGenerationTracking|PodReadyToStartContainersCondition|PodTopologyLabelsAdmission|"
    "PortForwardWebsockets|PreferSameTrafficDistribution|PreventStaticPodAPIReferences|"
    "ProcMountType|QOSReserved|ReduceDefaultCrashLoopBackOffDecay|RelaxedServiceNameValidation|"
    "ReloadKubeletServerCertificateFile|RemoteRequestHeaderUID|ResourceHealthStatus|"
    "RotateKubeletServerCertificate|RuntimeClassInImageCriApi|SELinuxChangePolicy|SELinuxMount|"
    "SELinuxMountReadWriteOncePod|SchedulerAsyncAPICalls|SchedulerAsyncPreemption|"
    "SchedulerPopFromBackoffQ|ServiceAccountNodeAudienceRestriction|SizeBasedListCostEstimate|"
    "StatefulSetSemanticRevisionComparison|StorageCapacityScoring|StorageVersionAPI|"
    "StorageVersionHash|StorageVersionMigrator|StrictIPCIDRValidation|"
    "StructuredAuthenticationConfigurationEgressSelector|SupplementalGroupsPolicy|SystemdWatchdog|"
    "TokenRequestServiceAccountUIDValidation|TopologyManagerPolicyAlphaOptions|"
    "TopologyManagerPolicyBetaOptions|TranslateStreamCloseWebsocketRequests|"
    "UnauthenticatedHTTP2DOSMitigation|UnknownVersionInteroperabilityProxy|"
    "UserNamespacesPodSecurityStandards|UserNamespacesSupport|"
    "WatchCacheInitializationPostStartHook|WatchList|WatchListClient|WindowsCPUAndMemoryAffinity|"
    "WindowsGracefulNodeShutdown";

static void check_spelling(struct ud_cx *cx, const struct ud_node *key)
{
    const char *near = ud_nearest(cx->arena, key->text, listed_gates);
    char first = ud_str_at(key->text, 0);
    bool certain = ud_lower(first) == first || (near && ud_str_is_nocase(key->text, near));
    if (!certain && !near) {
        return;
    }
    ud_report(cx, certain ? UD_ERROR : UD_WARNING, ud_node_place(key), UD_CODE("unknown-field"),
              "the kubelet has no gate \"%s\", and refuses to start with it", ud_key_show(cx, key));
    if (near && !ud_source_value_in(key->source, key->start, key->end)) {
        ud_help(cx, "did you mean \"%s\"?", near);
    } else {
        ud_help(cx, "write it as `kubelet --help` does; the names of gates are case-sensitive");
    }
}

void ud_rule_kubelet_gate(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_node *key = visit->key;
    if (ud_str_in(key->text, "InstanceIdNodeName|FastImagePull")) {
        ud_error(cx, ud_node_place(key), UD_CODE("unknown-field"),
                 "\"%s\" is a gate of nodeadm, and the kubelet refuses it", ud_key_show(cx, key));
        ud_help(cx, "move it to spec.featureGates");
    } else if (ud_str_in(key->text, removed_gates)) {
        ud_warning(cx, ud_node_place(key), UD_CODE("kubelet-version"),
                   "kubelet 1.34 no longer has the gate \"%s\", and refuses to start with it",
                   ud_key_show(cx, key));
        ud_help(cx, "remove it");
    } else if (!ud_str_in(key->text, listed_gates)) {
        check_spelling(cx, key);
    }
}
