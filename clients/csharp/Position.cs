namespace Overland
{
    public sealed partial class Position
    {
        /// <summary>On WGS 84. A height above the ellipsoid only chooses between stacked levels.</summary>
        public static Position FromDegrees(double latitudeDeg, double longitudeDeg, double? heightM = null) =>
            new Geodetic { LatitudeDeg = latitudeDeg, LongitudeDeg = longitudeDeg, HeightM = heightM };

        /// <summary>From text such as "31T CH 78390 06440".</summary>
        public static Position FromMgrs(string text) => new Position { Mgrs = text };

        public static implicit operator Position(Geodetic place) => place == null ? null
                                                                                  : new Position { Geodetic = place };

        public static implicit operator Position(Geocentric place) => place == null
                                                                          ? null
                                                                          : new Position { Geocentric = place };
    }
}
