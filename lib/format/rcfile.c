/* Hive's RCFile. It has no encoder here: a server writes it, with whichever of its two SerDes its settings choose. */
#include "format/format.h"

const Format format_rcfile = {
    .name = "rcfile",
    .input_format = "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.RCFileOutputFormat",
    .input_format_word = "RCFileInputFormat",
};
