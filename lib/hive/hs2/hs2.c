#include "hive/hs2/hs2.h"

#include "hive/hs2/internal.h"

const WireProtocol hs2_protocol = {
    .session_close = hs2_session_close,
    .session_is_lost = hs2_session_is_lost,
    .operation_new = hs2_operation_new,
    .operation_free = hs2_operation_free,
    .execute = hs2_operation_execute,
    .list = hs2_operation_list,
    .fetch = hs2_operation_fetch,
    .steal_batch = hs2_operation_steal_batch,
    .cancel = hs2_operation_cancel,
    .facts = hs2_operation_facts,
    .profile = hs2_operation_profile,
    .close = hs2_operation_close,
};
