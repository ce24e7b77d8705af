using System;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;

namespace Overland
{
    /// <summary>The messages as Protobuf's JSON, which the C interface speaks too.</summary>
    public static class Json
    {
        static readonly JsonSerializerSettings Settings = new JsonSerializerSettings {
            Converters = { new OpenEnumConverter() },
            DateParseHandling = DateParseHandling.None,
            NullValueHandling = NullValueHandling.Ignore,
        };

        // These leave out JsonConvert.DefaultSettings, which belong to the program.
        public static string Write(object message)
        {
            var text = new System.IO.StringWriter(System.Globalization.CultureInfo.InvariantCulture);
            JsonSerializer.Create(Settings).Serialize(text, message);
            return text.ToString();
        }

        public static T Read<T>(string json) =>
            JsonSerializer.Create(Settings).Deserialize<T>(new JsonTextReader(new System.IO.StringReader(json)));

        /// <summary>Reads a value that a newer server has added as Unspecified.</summary>
        sealed class OpenEnumConverter : StringEnumConverter
        {
            public override object ReadJson(JsonReader reader, Type type, object present, JsonSerializer serializer)
            {
                try
                {
                    return base.ReadJson(reader, type, present, serializer);
                }
                catch (JsonSerializationException)
                {
                    return Enum.ToObject(Nullable.GetUnderlyingType(type) ?? type, 0);
                }
            }
        }
    }
}
