#pragma once

#include "level/document.hpp"

namespace fold {

/// Fills an empty document from the entries of a level's "objects", which importers make up too.
class ObjectReader {
public:
    explicit ObjectReader(Document& document) : document_(document) {}

    /// Reads one entry. Its parent need not have been read yet.
    void add(const Json& entry, int line = 0);
    void add_material(const std::string& name, const Json& material, int line = 0);
    void set_environment(const Json& environment, int line = 0);
    /// Joins the objects into their hierarchy. It fails if there were too many.
    Result<> finish();

    /// Moves what a reading found outside the objects into the document.
    void report(Reading& reading, int line);

private:
    void report(Problem problem, const std::string& object, int line);
    void read_key(const std::string& key, const Json& value, ObjectId object, Reading& reading);
    void find_parents();
    void break_cycles();
    void name_the_rest();

    Document& document_;
    std::vector<ObjectId> parents_; ///< By row.
    std::vector<std::pair<ObjectId, std::string>> unfound_parents_;
    std::vector<std::pair<ObjectId, std::string>> unnamed_; ///< With the id that it repeats, if any.
    bool full_ = false;
};

/// Gives an entry that an importer makes up its position, rotation and scale.
void add_transform(Json& entry, const Transform& transform);

/// Reads a level's text into an empty document. Text in Pulsar's format fails with "pulsar-level".
Result<> read_level(Document& document, std::string text);

} // namespace fold
