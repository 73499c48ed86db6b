/* The docker section: the images, and their users. */
#include "config/deployment.h"
#include "config/rows.h"

/* clang-format off */
#define SECTION ConfigDocker
/* MR3's own generator has these under docker.docker, so that spelling is accepted too. */
#define DOCKER_TEXT(name, field) TEXT("docker." name, field), .alias = "docker.docker." name
static const Option docker_rows[] = {
    { DOCKER_TEXT("image", hive), .help = "Hive's image, if not the one that hiveVersion and mr3Version pick" },
    { DOCKER_TEXT("containerWorkerImage", worker), .help = "The image of Hive's workers, if not the same" },
    { DOCKER_TEXT("rangerImage", ranger), .fallback = "mr3project/ranger:2.6.0", .help = "Ranger's image" },
    { DOCKER_TEXT("atsImage", timeline), .fallback = "mr3project/mr3ui:1.5", .help = "The timeline Pod's image" },
    { DOCKER_TEXT("supersetImage", superset), .fallback = "mr3project/superset:1.4.2", .help = "Superset's image" },
    { DOCKER_TEXT("apacheImage", gateway), .fallback = "mr3project/httpd:2.4", .help = "The gateway's image" },
    { DOCKER_TEXT("sparkImage", spark), .fallback = "mr3project/spark3:3.2.2", .help = "Spark's image" },
    /* `stack json-schema` adds to this help what the image is used for. */
    { TEXT("docker.mr3ctlImage", mr3ctl), .help = "The image that `make image` builds" },
    { DOCKER_TEXT("user", user), .fallback = "hive", .help = "The user in Hive's image" },
    { DOCKER_TEXT("sparkUser", spark_user), .fallback = "spark", .help = "The user in Spark's image" },
    { INTEGER("docker.userId", user_id, 1, INT32_MAX), .fallback = "1000",
      .help = "The user's number in the Hive, Spark and timeline images" },
    { CHOICE("docker.imagePullPolicy", pull_policy, "IfNotPresent", "Always", "Never"), .fallback = "IfNotPresent",
      .alias = "docker.docker.imagePullPolicy", .help = "When nodes fetch an image" },
    { DOCKER_TEXT("imagePullSecrets", pull_secret), .help = "An existing Secret with the registry's login" },
};
/* clang-format on */

const OptionGroup config_docker_group = OPTION_GROUP("Images", ConfigDocker, docker_rows);
