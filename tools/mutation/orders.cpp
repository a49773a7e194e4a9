#include "tools/mutation/orders.hpp"

#include "runtime/process/serialization.hpp"

template struct tspec::Codec<tspec::mutation::JobRequest>;
template struct tspec::Codec<tspec::mutation::Reply>;
