// Decoding whole groups of rows on a GPU, to which their pages go as they are stored.
#pragma once

#include "formats/parquet/footer.hpp"
#include "ids/name_table.hpp"

namespace csrforge::parquet {

struct DeviceColumn {
  const Field* field = nullptr;
  /// Texts become int64 ids in the NameTable, and times int64 microseconds.
  ElementType type = ElementType::int64;
  ValueKind kind = ValueKind::number;
  /// Every row must have a value, as for an end or a weight.
  bool is_needed = false;
};

struct DeviceJob {
  const Executor& executor;
  NameTable& names;
  std::vector<DeviceColumn> columns;
  /// The memory that one call may take on the device.
  std::int64_t most_bytes = 0;
};

struct DeviceGroups {
  std::int64_t first_group = 0;
  std::int64_t end_group = 0;
  /// Empty if the host must read these groups, as it does for nulls, damage and other codecs.
  std::vector<Array> columns{};
};

/// Says whether the device can make the column from its field.
bool can_decode(const DeviceColumn& column);

/// Gives `take` the groups from `first_group` up to before `end_group`, several at a time and in
/// order.
void decode_groups(const ParquetFile& file, const DeviceJob& job, std::int64_t first_group,
                   std::int64_t end_group, const std::function<void(const DeviceGroups&)>& take);

}  // namespace csrforge::parquet
