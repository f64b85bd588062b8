// The list of commands, in the order of the help.
#include "command.hpp"

namespace fold::cli {

void add_new(const Command& program);
void add_render(const Command& program);
void add_bench(const Command& program);
void add_check(const Command& program);
void add_inspect(const Command& program);
void add_play(const Command& program);
void add_edit(const Command& program);
void add_export(const Command& program);
void add_simulate(const Command& program);
void add_query_ray(const Command& query);
void add_query_path(const Command& query);
void add_query_sound(const Command& query);
void add_record(const Command& program);
void add_serve(const Command& program);
void add_convert(const Command& program);
void add_schema(const Command& program);
void add_trenchbroom(const Command& program);
void add_annotations(const Command& program);

void add_commands(const Command& program) {
    add_new(program);
    add_render(program);
    add_bench(program);
    add_check(program);
    add_inspect(program);
    add_play(program);
    add_edit(program);
    add_export(program);
    add_simulate(program);
    const Command query = program.command("query", "Ask what a ray, a walk or a sound reaches");
    add_query_ray(query);
    add_query_path(query);
    add_query_sound(query);
    add_record(program);
    add_serve(program);
    add_convert(program);
    add_schema(program);
    add_trenchbroom(program);
    add_annotations(program);
}

} // namespace fold::cli
