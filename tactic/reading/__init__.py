"""From a user's table, knowledge file and edge list to the types that methods take."""
