/* One profile of the files that AWS's own tools share, ~/.aws/config and ~/.aws/credentials. */
#pragma once

#include "base/error.h"

typedef struct AwsProfile AwsProfile;

/* A profile with no settings yet. */
AwsProfile *aws_profile_new(const char *name);
void aws_profile_free(AwsProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AwsProfile, aws_profile_free)

/* The two files head their sections differently: [profile NAME] in the first, and [NAME] in the second. */
typedef enum { AWS_CONFIG_FILE, AWS_CREDENTIALS_FILE } AwsFileKind;

/* Adds the settings in a file's text, which replace earlier ones. `path` is for messages, which quote no line. */
MUST_CHECK bool aws_profile_parse(AwsProfile *profile, const char *text, AwsFileKind kind, const char *path,
                                  GError **error);

/* Reads the profile that AWS_PROFILE names, or else the default one, from both files. A file may be missing, and may
 * have up to 4 MiB. A profile that is named but in neither file is ERROR_USAGE. */
MUST_CHECK AwsProfile *aws_profile_load(GError **error);

const char *aws_profile_name(const AwsProfile *profile);

/* NULL when the setting is absent or empty. One that is indented under another is named as in "s3.addressing_style". */
const char *aws_profile_get(const AwsProfile *profile, const char *key);

/* Sets *url to the endpoint of a service such as "s3": the one in the profile's [services] section, or else the
 * profile's own, or else NULL. Fails when the profile names a [services] section that is not there. */
MUST_CHECK bool aws_profile_endpoint(const AwsProfile *profile, const char *service, const char **url, GError **error);
