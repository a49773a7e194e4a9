#include "tools/mutation/orders.hpp"

#include "runtime/process/serialization.hpp"

template struct tspec::Codec<tspec::mutation::Order>;
template struct tspec::Codec<tspec::mutation::Reply>;
