#!/bin/sh
# Pushes an image without layers to a test's registry, and prints its digest:
# push-image.sh REFERENCE AUTHOR
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# The registry can refuse two uploads of the same bytes at once, so each reference gets its own.
config='{"architecture":"amd64","os":"linux","author":"'$2' of '$1'","rootfs":{"type":"layers","diff_ids":[]}}'
digest=$(printf %s "$config" | sha256sum | cut -d ' ' -f 1)
printf %s "$config" >"$folder/$digest"
echo 'Directory Transport Version: 1.1' >"$folder/version"
cat >"$folder/manifest.json" <<END
{"schemaVersion": 2, "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
 "config": {"mediaType": "application/vnd.docker.container.image.v1+json",
            "size": ${#config}, "digest": "sha256:$digest"},
 "layers": []}
END
skopeo --insecure-policy copy --quiet --dest-tls-verify=false "dir:$folder" "docker://$1"
echo "sha256:$(sha256sum <"$folder/manifest.json" | cut -d ' ' -f 1)"
