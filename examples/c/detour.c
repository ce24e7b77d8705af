/* Plans a truck's way from the village to the farm with the south bridge closed, and then moves a column of
 * three that way. Prints each reply as a line of JSON.
 *
 *   cc detour.c $(pkg-config --cflags --libs overland) -o detour
 *   ./detour [WORLD_FILE]
 *
 * The places are those of the built-in sample, which `overland sample FOLDER` writes as files.
 */
#include <overland/c.h>
#include <stdio.h>

#define JOURNEY                                                                        \
  "{\"start\": {\"geodetic\": {\"latitudeDeg\": 46.983223, \"longitudeDeg\": 9.024984}}," \
  " \"goal\": {\"geodetic\": {\"latitudeDeg\": 46.992175, \"longitudeDeg\": 9.106528}},"  \
  " \"profile\": \"truck\", \"overlay\": {\"closedFeatureIds\": [\"roads/4\"]}}"

#define COLUMN "{\"units\": [{\"route\": " JOURNEY ", \"gapM\": 40, \"members\": [{\"profile\": \"offroad\"}, {}, {}]}]}"

/* A simulator would give the text to its JSON parser here. If it cannot be written, the call is cancelled. */
static int print_reply(void* file, const void* json, size_t size) {
  return fwrite(json, 1, size, file) != size || fputc('\n', file) == EOF;
}

int main(int argc, char** argv) {
  overland_engine* engine = NULL;
  int status = overland_open(argc > 1 ? argv[1] : NULL, &engine);
  if (status == 0) {
    status = overland_call_json(engine, "MakePath", JOURNEY, print_reply, stdout);
  }
  if (status == 0) {
    status = overland_call_json(engine, "MoveUnits", COLUMN, print_reply, stdout);
  }
  if (status != 0) {
    fprintf(stderr, "%s\n", overland_last_error());
  }
  overland_close(engine);
  return status;
}
