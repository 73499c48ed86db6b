#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "cmd/cli/command.h"

/* If a standard stream is closed, as after `2>&-`, the next file or socket to be opened would get its descriptor, and
 * our messages with it. So /dev/null takes the place, opened read-only so that writes still fail. */
static void reserve_standard_streams(void)
{
    int spare;
    while ((spare = open("/dev/null", O_RDONLY)) >= 0 && spare <= STDERR_FILENO)
        continue;
    close(spare);
}

int main(int argc, char **argv)
{
    reserve_standard_streams();
    interrupt_prepare();
    memory_report_exhaustion();
    /* The user's locale is not followed. Our text is UTF-8, and in Turkish strcasecmp, which libraries use on their
     * keywords, tells I from i. */
    setlocale(LC_CTYPE, "C.UTF-8");
    return command_main(&command_root, argc, argv);
}
