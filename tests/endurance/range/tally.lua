-- Counts in `game` how often something has happened.
return function(what) game[what] = (game[what] or 0) + 1 end
