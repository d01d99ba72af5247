& "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1" <ud:arguments|raw> 3>&1 4>&1 5>&1 6>&1
