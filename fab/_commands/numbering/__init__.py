"""The actions of `layout`: showing, solving and listing numberings."""
