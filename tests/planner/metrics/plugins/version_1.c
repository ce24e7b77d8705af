/* A plug-in in plain C, with its own copy of version 1 of the structs. It stands for every plug-in already
   built, so it is never changed: if it stops working, the change to overland/metric.h is what is wrong. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef CLAIMED_VERSION
#define CLAIMED_VERSION 1
#endif

typedef struct {
  size_t count;
  const float *length_m, *rise_m, *grade, *speed_limit_mps, *time_factor;
  const uint16_t* type;
  const uint8_t* way;
  const float *side_slope, *from_x_m, *from_y_m, *to_x_m, *to_y_m, *heading_deg;
  const float* const* rasters;
} Steps;

typedef struct {
  size_t count;
  const float *length_m, *rise_m;
  float speed_limit_mps, time_factor;
  uint8_t roads;
} Journeys;

typedef struct {
  void* self;
  double (*parameter)(void*, const char*, double, double, double);
  double (*mobility)(void*, const char*);
  const char* (*type_name)(void*, size_t);
  const char* (*raster_name)(void*, size_t);
  void (*to_plane)(void*, double, double, double*, double*);
  void (*to_earth)(void*, double, double, double*, double*);
  void (*fail)(void*, const char*);
  uint32_t vector_bits;
} Host;

typedef struct {
  const char* name;
  void* (*create)(const Host*);
  void (*destroy)(void*);
  uint32_t (*needs)(const Host*, const void*);
  void (*price)(const Host*, const void*, const Steps*, float*, float*);
  void (*lower_bound)(const Host*, const void*, const Journeys*, float*);
  float (*turn_cost)(const Host*, const void*, float);
} Metric;

typedef struct {
  uint32_t version;
  size_t count;
  const Metric* const* metrics;
} Plugin;

static void* create(const Host* host) {
  float* toll = malloc(sizeof(float));
  if (toll == NULL) {
    host->fail(host->self, "no memory");
    return NULL;
  }
  *toll = (float)host->parameter(host->self, "toll", 1, 0, 10);
  return toll;
}

static uint32_t needs(const Host* host, const void* toll) {
  (void)host, (void)toll;
  return 2 | 8;
}

/* The time reports the latitude of the step's end. */
static void price(const Host* host, const void* toll, const Steps* steps, float* cost, float* time_s) {
  for (size_t i = 0; i < steps->count; ++i) {
    double latitude_deg = 0;
    double longitude_deg = 0;
    host->to_earth(host->self, steps->to_x_m[i], steps->to_y_m[i], &latitude_deg, &longitude_deg);
    cost[i] = *(const float*)toll * steps->length_m[i] * steps->time_factor[i] + steps->heading_deg[i];
    time_s[i] = (float)latitude_deg;
  }
}

static void lower_bound(const Host* host, const void* toll, const Journeys* journeys, float* cost) {
  (void)host;
  for (size_t i = 0; i < journeys->count; ++i) {
    cost[i] = *(const float*)toll * journeys->length_m[i] * journeys->time_factor;
  }
}

static float turn_cost(const Host* host, const void* toll, float angle_deg) {
  (void)toll;
  return (float)host->mobility(host->self, "mass_t") * (angle_deg < 0 ? -angle_deg : angle_deg);
}

const Plugin* overland_metric_plugin(void) {
  static const Metric metric = {"toll", create, free, needs, price, lower_bound, turn_cost};
  static const Metric* const metrics[] = {&metric};
  static const Plugin plugin = {CLAIMED_VERSION, 1, metrics};
  return &plugin;
}
