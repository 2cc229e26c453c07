// A Parquet file as a table.
#pragma once

#include "formats/parquet/footer.hpp"
#include "table/table.hpp"

namespace csrforge::parquet {

Table table_of(const std::shared_ptr<const ParquetFile>& file);

}  // namespace csrforge::parquet
