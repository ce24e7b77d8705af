// The only file that includes libosmium, whose headers are slow to compile.
#include "terrain/import/osm/osm_file.h"

#include <algorithm>
#include <atomic>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>
#include <osmium/osm.hpp>
#include <osmium/thread/pool.hpp>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "terrain/import/osm/xml_dialects.h"

namespace overland {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 18U;

struct Input {
  ByteStream stream;
  OsmFormat format;
  std::atomic<std::uint64_t> bytes_read = 0;
};

// libosmium reads only from a plain file or from memory. A decompressor is its way in for any other source of
// bytes, which here is a file that may be inside an archive.
class InputAdapter final : public osmium::io::Decompressor {
 public:
  explicit InputAdapter(Input& input) : input_(&input) {}

  std::string read() override {
    std::string chunk = std::exchange(unfinished_, {}) + input_->stream.read(kChunkBytes);
    if (input_->format == OsmFormat::kXml) {
      if (const std::size_t last = chunk.rfind('<');
          chunk.size() >= kChunkBytes && last != std::string::npos && last > 0) {
        unfinished_ = chunk.substr(last);
        chunk.resize(last);
      }
      standardise_osm_xml(chunk);
    }
    input_->bytes_read += chunk.size();
    return chunk;
  }
  void close() override {}

  static osmium::io::File file_for(Input& input) {
    // A value that none of libosmium's own compressions has.
    constexpr auto kOurs = static_cast<osmium::io::file_compression>(100);  // NOLINT(*EnumCastOutOfRange)
    [[maybe_unused]] static const bool registered =
        osmium::io::CompressionFactory::instance().register_compression(
            kOurs, nullptr, nullptr, [](const char* address, std::size_t /*size*/) {
              return new InputAdapter(
                  *reinterpret_cast<Input*>(const_cast<char*>(address)));  // NOLINT(*-const-cast)
            });
    osmium::io::File file(reinterpret_cast<const char*>(&input), sizeof(input),
                          input.format == OsmFormat::kXml ? "osm" : "pbf");
    file.set_compression(kOurs);
    return file;
  }

 private:
  Input* input_;
  std::string unfinished_;  // The start of an XML element that the last chunk cut in two.
};

class Collector {
 public:
  explicit Collector(OsmFile& file) : file_(&file) {}

  void add(const osmium::Node& node) {
    const auto is_incidental = [](const osmium::Tag& tag) {
      return is_among(tag.key(), {"created_by", "source", "ele"});
    };
    OsmObject object = object_of(node, !std::all_of(node.tags().begin(), node.tags().end(), is_incidental));
    if (node.location().valid() || object.is_deleted != 0) {
      file_->nodes.push_back({object, node.location().x(), node.location().y()});
    }
  }

  void add(const osmium::Way& way) {
    OsmWay& kept = file_->ways.emplace_back(OsmWay{object_of(way, true)});
    kept.nodes.reserve(way.nodes().size());
    for (const osmium::NodeRef& node : way.nodes()) {
      kept.nodes.push_back(node.ref());
      // Overpass and osmium can put the nodes' places in the way itself.
      if (node.location().valid()) {
        file_->nodes.push_back({{.id = node.ref()}, node.location().x(), node.location().y()});
      }
    }
  }

  void add(const osmium::Relation& relation) {
    OsmRelation& kept = file_->relations.emplace_back(OsmRelation{object_of(relation, true)});
    bool is_in_geometry = false;
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.role() == kVertexRole && !kept.members.empty()) {
        add_vertex(kept.members.back().id, member.ref(), !std::exchange(is_in_geometry, true));
      } else if (member.type() != osmium::item_type::relation) {
        is_in_geometry = false;
        kept.members.push_back(
            {member.ref(), member.type() == osmium::item_type::way, folded(member.role())});
      }
    }
  }

 private:
  // The way has no version or tags, so the file's own copy of it is preferred, if there is one.
  void add_vertex(OsmId way, OsmId vertex, bool is_first) {
    if (is_first) {
      file_->ways.push_back({{.id = way}});
    }
    file_->ways.back().nodes.push_back(vertex);
    if (vertex != 0) {
      const VertexPlace place = place_of_vertex(vertex);
      file_->nodes.push_back({{.id = vertex}, place.longitude, place.latitude});
    }
  }

  OsmObject object_of(const osmium::OSMObject& object, bool with_tags) {
    OsmObject kept{.id = object.id(), .version = object.version(), .is_deleted = object.deleted() ? 1U : 0U};
    if (with_tags && !object.tags().empty()) {
      for (const osmium::Tag& tag : object.tags()) {
        file_->tag_text.append(folded(tag.key()))
            .append(1, '\0')
            .append(decode_text(tag.value()))
            .append(1, '\0');
      }
      kept.tags = static_cast<std::uint32_t>(file_->tag_starts.size() - 1);
      file_->tag_starts.push_back(file_->tag_text.size());
    }
    return kept;
  }

  OsmFile* file_;
};

// Overpass repeats objects without their tags, so of two copies of one version the one with tags is kept.
template <class Object>
void keep_newest(std::vector<Object>& objects) {
  const auto rank = [](const Object& o) {
    return std::tuple(o.id, -std::int64_t{o.version}, o.is_deleted == 0, o.tags == 0);
  };
  if (!std::ranges::is_sorted(objects, {}, rank)) {
    std::ranges::stable_sort(objects, {}, rank);
  }
  objects.erase(std::ranges::unique(objects, {}, &Object::id).begin(), objects.end());
  std::erase_if(objects, [](const Object& object) { return object.is_deleted != 0; });
}

void read_objects(Input& input, OsmFile& file, const std::function<void()>& report_progress) {
  osmium::thread::Pool pool(2);  // The default pool's threads would outlive the load.
  osmium::io::Reader reader(InputAdapter::file_for(input), osmium::osm_entity_bits::nwr, pool);
  const osmium::io::Header header = reader.header();
  for (const osmium::Box& box : header.boxes()) {
    if (box.valid() && box.size() > 0) {
      file.bounds.push_back(
          {box.bottom_left().lat(), box.bottom_left().lon(), box.top_right().lat(), box.top_right().lon()});
    }
  }
  Collector collector(file);
  while (const osmium::memory::Buffer buffer = reader.read()) {
    report_progress();
    for (const osmium::OSMObject& object : buffer.select<osmium::OSMObject>()) {
      if (object.type() == osmium::item_type::node) {
        collector.add(static_cast<const osmium::Node&>(object));
      } else if (object.type() == osmium::item_type::way) {
        collector.add(static_cast<const osmium::Way&>(object));
      } else {
        collector.add(static_cast<const osmium::Relation&>(object));
      }
    }
  }
  reader.close();
}

// libosmium sorts a box's longitudes, which turns one across longitude 180 into the rest of the way round.
void restore_bounds_across_180(OsmFile& file) {
  for (Extent& box : file.bounds) {
    const auto is_between = [&](const OsmNode& node) {
      return node.longitude / 1e7 >= box.west_deg && node.longitude / 1e7 <= box.east_deg;
    };
    if (box.width_deg() > 180 && 2 * std::ranges::count_if(file.nodes, is_between) < std::ssize(file.nodes)) {
      std::swap(box.west_deg, box.east_deg);
    }
  }
}

}  // namespace

void OsmFile::read_tags(const OsmObject& object, Tags& tags) const {
  tags.clear();
  for (std::size_t at = tag_starts[object.tags]; at < tag_starts[object.tags + 1];) {
    const std::string_view key = &tag_text[at];
    const std::string_view value = &tag_text[at + key.size() + 1];
    tags.add(key, value);
    at += key.size() + value.size() + 2;
  }
}

OsmFile read_osm_file(const DataFile& file, OsmFormat format, const LoadProgress& progress) {
  OsmFile result{.name = file.name};
  Input input{ByteStream(file.gdal_path), format};
  const std::string step = "reading " + file.name;
  const auto stored_bytes = static_cast<double>(ByteStream(file.disk_path).size());
  try {
    read_objects(input, result, [&] {
      progress(step, std::min(1.0, static_cast<double>(input.bytes_read) / std::max(stored_bytes, 1.0)));
    });
  } catch (const Failure&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw unreadable(file.name, std::string("cannot be read to its end, and may be damaged or cut short: ") +
                                    error.what());
  }
  keep_newest(result.nodes);
  keep_newest(result.ways);
  keep_newest(result.relations);
  restore_bounds_across_180(result);
  return result;
}

}  // namespace overland
