#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

class OGRCoordinateTransformation;
class OGRSpatialReference;

namespace overland {

// The horizontal part of a coordinate system, and the way between it and WGS 84. Thread-safe.
class Crs {
 public:
  // Throws Failure if PROJ knows no way to WGS 84.
  explicit Crs(const OGRSpatialReference& reference);
  ~Crs();
  Crs(const Crs&) = delete;
  Crs& operator=(const Crs&) = delete;

  const std::string& name() const { return name_; }
  const std::string& wkt() const { return wkt_; }
  bool is_same(const Crs& other) const;
  // A full turn of longitude in its units. Zero if it is projected.
  double turn() const { return turn_; }
  bool is_in_feet() const { return in_feet_; }

  // Whether PROJ knows no shift from its datum to WGS 84, and so takes the two to be the same.
  bool has_ballpark_datum() const;

  // In place, easting or longitude first. A point that has no image becomes NaN.
  void to_lon_lat(std::span<double> x, std::span<double> y) const { transform(forward_, x, y); }
  void from_lon_lat(std::span<double> x, std::span<double> y) const { transform(backward_, x, y); }

 private:
  // A transformation serves one thread at a time, and is slow to make, so idle ones are kept.
  struct Pool {
    const OGRSpatialReference* from = nullptr;
    const OGRSpatialReference* to = nullptr;
    std::vector<std::unique_ptr<OGRCoordinateTransformation>> idle;
  };

  std::unique_ptr<OGRCoordinateTransformation> borrow(Pool& pool) const;
  void transform(Pool& pool, std::span<double> x, std::span<double> y) const;

  std::unique_ptr<OGRSpatialReference> own_;
  std::unique_ptr<OGRSpatialReference> wgs84_;
  std::string name_;
  std::string wkt_;
  double turn_ = 0;
  bool in_feet_ = false;
  bool is_wgs84_ = false;
  mutable std::mutex mutex_;
  mutable Pool forward_;
  mutable Pool backward_;
};

// Makes one Crs for each system that a load meets.
class CrsSet {
 public:
  // What a file declares; else `given`, its user's text. Throws a Failure that names `flag` if both are
  // absent.
  std::shared_ptr<const Crs> of_file(const std::string& file, const OGRSpatialReference* declared,
                                     const std::string& given, const char* flag);

  // A sentence for each system whose places are in doubt, which names the first file that had it.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<std::string> warnings_;
  std::map<std::string, std::shared_ptr<const Crs>> by_wkt_;
};

// Reads a user's text without opening a file or URL that it names. Throws Failure.
void read_crs(const std::string& text, OGRSpatialReference& reference);

std::string wkt_of(const OGRSpatialReference& reference);

}  // namespace overland
