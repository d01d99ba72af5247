<powershell>
New-Item -ItemType Directory C:\cache
</powershell>
