"""Points the AWS provider at moto, and reads back what moto stored."""

import os
import urllib.parse
import urllib.request
from xml.etree import ElementTree

PROVIDER = '''
provider "aws" {
  region                  = "us-east-1"
  access_key              = "test"
  secret_key              = "test"
  skip_metadata_api_check = true
  s3_use_path_style       = true
  max_retries             = 1
}
'''


def confined_to(endpoint):
    """An environment in which every service is moto. It is the proxy too, so no request can leave
    this machine."""
    inherited = {name: value for name, value in os.environ.items()
                 if not name.upper().startswith("AWS_") and not name.upper().endswith("_PROXY")}
    return {**inherited, "AWS_ENDPOINT_URL": endpoint, "HTTP_PROXY": endpoint, "HTTPS_PROXY": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true", "AWS_EC2_METADATA_SERVICE_ENDPOINT": endpoint,
            "AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}


def request(service, url, body=None, method=None):
    signed = {"Authorization": f"AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/{service}/aws4_request"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, body, signed, method=method)) as response:
        return response.read()


def ec2(endpoint, action, **parameters):
    query = urllib.parse.urlencode({"Action": action, "Version": "2016-11-15", **parameters})
    return ElementTree.fromstring(request("ec2", endpoint, query.encode()))


def texts(element, tag):
    return [found.text for found in element.iterfind(f".//{{*}}{tag}")]


def stored_user_data(endpoint, template):
    """That of a launch template, which must also have security groups and ask for IMDSv2."""
    stored = ec2(endpoint, "DescribeLaunchTemplateVersions", LaunchTemplateId=template)
    assert texts(stored, "httpTokens") == ["required"]
    assert stored.findall(".//{*}securityGroupIdSet/{*}item")
    return texts(stored, "userData")[0]
